AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Stage:
    Type: String
Conditions:
  IsLive:
    Fn::Equals:
      - Ref: Stage
      - live
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - AttributeName: id
          AttributeType: S
      KeySchema:
        - AttributeName: id
          KeyType: HASH
      StreamSpecification:
        StreamViewType: NEW_IMAGE
  Inbox:
    Type: AWS::SQS::Queue
    Condition: IsLive
    Properties:
      VisibilityTimeout: 120
      QueueName:
        Fn::Sub: ${Stage}-inbox
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      ManagedPolicyArns:
        - arn:aws:iam::aws:policy/ReadOnlyAccess
  Handler:
    Type: AWS::Lambda::Function
    DependsOn: Journal
    Properties:
      Role: !GetAtt Role.Arn
      Runtime: python3.13
      Handler: index.handle
      MemorySize: 256
      Architectures:
        - arm64
      Code:
        S3Bucket: shop-code
        S3Key: handler.zip
      TracingConfig:
        Fn::If:
          - IsLive
          - Mode: Active
          - Mode: PassThrough
      Environment:
        Variables:
          TABLE: !Ref Orders
  Journal:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 14
  Alarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Namespace: AWS/Lambda
      MetricName: Errors
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanThreshold
      Dimensions:
        - Name: FunctionName
          Value: !Ref Handler
  Seed:
    Type: Custom::Seed
    Properties:
      ServiceToken: !GetAtt Handler.Arn
      Rows: 10
