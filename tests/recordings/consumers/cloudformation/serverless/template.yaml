AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Parameters:
  Stage:
    Type: String
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Globals:
  Function:
    Runtime: python3.13
    Timeout: 30
    Environment:
      Variables:
        STAGE: !Ref Stage
Resources:
  Front:
    Type: AWS::Serverless::Api
    Properties:
      StageName: live
      TracingEnabled: true
  Handler:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: s3://shop-code/handler.zip
      Handler: index.handle
      MemorySize: 512
      Tracing: Active
      Policies:
        - DynamoDBReadPolicy:
            TableName: !Ref Orders
      Tags:
        Team: orders
      Events:
        List:
          Type: Api
          Properties:
            RestApiId: !Ref Front
            Path: /orders
            Method: get
        Nightly:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
  Orders:
    Type: AWS::Serverless::SimpleTable
    Properties:
      PrimaryKey:
        Name: id
        Type: String
  News:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: News
      Subscription:
        - Protocol: email
          Endpoint: news@shop.example
